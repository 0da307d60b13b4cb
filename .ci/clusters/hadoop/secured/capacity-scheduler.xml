<?xml version="1.0"?>
<configuration>
  <!-- By default, anybody may kill any application. -->
  <property><name>yarn.scheduler.capacity.root.acl_administer_queue</name><value>hadoop</value></property>
</configuration>
