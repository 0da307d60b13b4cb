<?xml version="1.0"?>
<configuration>
  <property><name>dfs.namenode.kerberos.principal</name><value>hadoop/localhost@TARN.TEST</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>@KDC@/hadoop.keytab</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>hadoop/localhost@TARN.TEST</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>@KDC@/hadoop.keytab</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/localhost@TARN.TEST</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>
  <property><name>dfs.namenode.delegation.token.max-lifetime</name><value>120000</value></property>
  <property><name>dfs.namenode.delegation.token.renew-interval</name><value>120000</value></property>
  <!-- A DataNode otherwise insists on privileged ports or on TLS. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>
</configuration>
