<?xml version="1.0"?>
<configuration>
  <property><name>yarn.resourcemanager.principal</name><value>hadoop/localhost@TARN.TEST</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>@KDC@/hadoop.keytab</value></property>
  <property><name>yarn.nodemanager.principal</name><value>hadoop/localhost@TARN.TEST</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>@KDC@/hadoop.keytab</value></property>
  <property><name>yarn.acl.enable</name><value>true</value></property>
  <property><name>yarn.admin.acl</name><value>hadoop</value></property>
</configuration>
