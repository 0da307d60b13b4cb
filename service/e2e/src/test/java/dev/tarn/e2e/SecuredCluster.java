package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** The cluster of .ci/clusters/kerberos, asked directly as its administrator. */
final class SecuredCluster {
  static final String VARIABLE = "TARN_TEST_KEYTABS";
  static final String KEYTABS = System.getenv(VARIABLE);
  static final String HADOOP_FOLDER = System.getenv("HADOOP_CONF_DIR");
  static final String OPEN_FOLDER = System.getenv("TARN_TEST_OPEN_CONF");

  private final Configuration conf = new Configuration();
  private final FileSystem hdfs;

  /** Logs this JVM in. Hadoop's cache then gives the same HDFS to all code in it. */
  SecuredCluster() throws IOException {
    conf.addResource(new Path(HADOOP_FOLDER, "core-site.xml"));
    conf.addResource(new Path(HADOOP_FOLDER, "hdfs-site.xml"));
    // Other users write beside the test's tables.
    conf.set("fs.permissions.umask-mode", "000");
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab("hadoop/localhost", KEYTABS + "/hadoop.keytab");
    hdfs = FileSystem.get(conf);
  }

  /** Returns when every delegation token that exists now has expired, and every ticket of etl. */
  void awaitExpiry() throws IOException {
    Token<?> token = hdfs.getDelegationToken("hadoop");
    await()
        .pollInterval(Duration.ofSeconds(2))
        .untilAsserted(
            () -> assertThatThrownBy(() -> token.renew(conf)).hasMessageContaining("expired"));
  }

  /** The permissions of each folder to which Spark has uploaded a keytab. */
  List<String> foldersWithKeytabs() throws IOException {
    List<String> permissions = new ArrayList<>();
    for (FileStatus keytab : hdfs.globStatus(new Path("/user/*/.sparkStaging/*/*/*/*/*.keytab*"))) {
      permissions.add(hdfs.getFileStatus(keytab.getPath().getParent()).getPermission().toString());
    }
    return permissions;
  }

  JsonNode application(String id) throws IOException {
    return ask("apps/" + id).get("app");
  }

  List<String> liveApplications() throws IOException {
    return ask("apps?states=NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING").findValuesAsText("id");
  }

  /** The status that a URL gives to a caller with no ticket. */
  String statusWithoutTicket(String url) throws IOException {
    return curl("--output", "/dev/null", "--write-out", "%{http_code}", url);
  }

  private static JsonNode ask(String path) throws IOException {
    return new ObjectMapper()
        .readTree(
            curl("--fail", "--negotiate", "--user", ":", Yarn.URL + "/ws/v1/cluster/" + path));
  }

  private static String curl(String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("curl", "--silent", "--show-error");
    builder.command().addAll(List.of(arguments));
    builder.environment().put("KRB5CCNAME", KEYTABS + "/tickets");
    Process curl = builder.redirectErrorStream(true).start();
    String output = new String(curl.getInputStream().readAllBytes(), UTF_8);
    assertThat(curl.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
