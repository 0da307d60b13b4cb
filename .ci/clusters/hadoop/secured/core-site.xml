<?xml version="1.0"?>
<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <property><name>hadoop.http.filter.initializers</name><value>org.apache.hadoop.security.AuthenticationFilterInitializer</value></property>
  <property><name>hadoop.http.authentication.type</name><value>kerberos</value></property>
  <property><name>hadoop.http.authentication.kerberos.principal</name><value>HTTP/localhost@TARN.TEST</value></property>
  <property><name>hadoop.http.authentication.kerberos.keytab</name><value>@KDC@/hadoop.keytab</value></property>
  <!-- The default is as long as a ticket lasts here. -->
  <property><name>hadoop.kerberos.min.seconds.before.relogin</name><value>1</value></property>
  <!-- A connection that stays open is never authenticated again. -->
  <property><name>ipc.client.connection.maxidletime</name><value>500</value></property>
</configuration>
