# shellcheck shell=bash
# Starts a KDC, and points HADOOP_CONF_DIR at the open cluster's settings with those of this folder added.

export TARN_TEST_KEYTABS=$state/kdc TARN_TEST_OPEN_CONF=$state/open
secured=$clusters/hadoop/secured

# JVMs look for krb5.conf in /etc, where the machine has none to mount over.
own_etc() {
  local refusal
  mkdir "$state/etc"
  cp /etc/hosts "$secured/krb5.conf" "$state/etc"
  refusal=$(mount -t overlay overlay -o "lowerdir=$state/etc:/etc" /etc 2>&1) || skip "this machine gives no overlay: $refusal"
}

# Arguments: a program of MIT Kerberos, and its own.
krb5() {
  PATH=$cache/krb5/bin:$cache/krb5/sbin KRB5_CONFIG=/etc/krb5.conf:$state/kdc/kdc.conf \
    KRB5_KDC_PROFILE=$state/kdc/kdc.conf "$@"
}

make_realm() {
  mkdir -m 700 "$state/kdc"
  sed "s|@KDC@|$state/kdc|" "$secured/kdc.conf" >"$state/kdc/kdc.conf"
  krb5 kdb5_util create -s -P "$SRANDOM"
  # Each ktadd gives its principals a new key.
  krb5 kadmin.local <<EOF
addprinc -randkey hadoop/localhost
addprinc -randkey HTTP/localhost
addprinc -randkey +requires_preauth -maxlife 1m etl
ktadd -k $state/kdc/hadoop.keytab hadoop/localhost HTTP/localhost
ktadd -k $state/kdc/outdated.keytab etl
ktadd -k $state/kdc/etl.keytab etl
EOF
  krb5 ktutil <<EOF
addent -password -p etl@GONE.TEST -k 1 -e aes128-cts
$SRANDOM
wkt $state/kdc/gone.keytab
EOF
}

# A second ResourceManager takes the same ports, at another address.
open_settings() {
  mkdir "$TARN_TEST_OPEN_CONF"
  cp "$HADOOP_CONF_DIR/capacity-scheduler.xml" "$TARN_TEST_OPEN_CONF"
  sed s/localhost/127.0.0.2/ "$HADOOP_CONF_DIR/yarn-site.xml" >"$TARN_TEST_OPEN_CONF/yarn-site.xml"
}

secure_settings() {
  local added
  cp -r "$HADOOP_CONF_DIR" "$state/conf"
  for added in "$secured"/*.xml; do
    { head -n -1 "$HADOOP_CONF_DIR/${added##*/}" && tail -n +3 "$added"; } |
      sed "s|@KDC@|$state/kdc|" >"$state/conf/${added##*/}"
  done
  HADOOP_CONF_DIR=$state/conf
}

own_etc
make_realm >"$state/logs/realm.log" 2>&1
open_settings
secure_settings
daemon kdc krb5 krb5kdc -n
with_ticket=(env "KRB5CCNAME=$state/kdc/tickets")
await 'the KDC' krb5 kinit -c "$state/kdc/tickets" -k -t "$state/kdc/hadoop.keytab" hadoop/localhost
