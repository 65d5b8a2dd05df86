package grainline.warehouse.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import grainline.io.http.Proxies;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the drivers are told. Nothing here connects to a warehouse. */
class CloudLoginTest {
  private static final String KEY = "{\"client_email\":\"e@p\",\"private_key\":\"a\\nb\"}";
  @TempDir Path folder;

  private Properties told(String target, Map<String, String> environment) {
    return DriverDefaults.properties(
        Cloud.login(target, folder, environment), new Proxies(environment::get));
  }

  /** Each is {@code name=value}, or {@code !name} for one that the driver must not get. */
  private static void assertTold(Properties properties, String expected) {
    for (String each : expected.split(" ")) {
      if (each.startsWith("!")) {
        assertThat(properties).doesNotContainKey(each.substring(1));
      } else {
        assertThat(properties).containsEntry(each.split("=", 2)[0], each.split("=", 2)[1]);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type=redshift host=h sslmode=disable     | ssl=false !sslmode
      type=redshift host=h sslmode=allow       | sslmode=verify-ca !ssl
      type=redshift host=h sslmode=prefer      | sslmode=verify-ca
      type=redshift host=h sslmode=require     | sslmode=verify-ca
      type=redshift host=h sslmode=verify-full connect_timeout=5 | sslmode=verify-full loginTimeout=5
      type=redshift host=h method=iam user=u cluster_id=c db_groups=a,b autocreate=True | DbUser=u DbGroups=a,b AutoCreate=true ClusterID=c !isServerless
      type=redshift host=h method=iam_role user=u cluster_id=c iam_profile=p | groupFederation=true Profile=p !DbUser
      type=redshift host=w.redshift-serverless.test method=iam_role cluster_id=c | groupFederation=false isServerless=true !ClusterID
      type=redshift host=h method=iam is_serverless=true serverless_work_group=w serverless_acct_id=1 | serverlessWorkGroup=w serverlessAcctId=1
      type=snowflake account=a authenticator=workload_identity workload_identity_provider=azure workload_identity_entra_resource=r | workloadIdentityProvider=AZURE workloadIdentityEntraResource=r
      type=snowflake account=a                 | IMPLICIT_SERVER_SIDE_QUERY_TIMEOUT=true !proxyHost
      type=bigquery project=p                  | MaximumBytesBilled=107374182400 EnableDiagnosticTelemetry=0 RequestGoogleDriveScope=1
      type=bigquery project=p maximum_bytes_billed=0 job_execution_timeout_seconds=9 | MaximumBytesBilled=0 JobTimeout=9
      type=bigquery project=p impersonate_service_account=e scopes=a,b | ServiceAccountImpersonationScopes=a,b !RequestGoogleDriveScope
      type=databricks host=h http_path=/p token=t session_properties.databricks.catalog=c | ConnCatalog=c AuthMech=3
      type=databricks host=h http_path=/p auth_type=oauth oauth_redirect_url=http://localhost:8050 | ConnCatalog=hive_metastore Auth_Flow=2 OAuth2RedirectUrlPort=8050
      type=databricks host=h http_path=/p auth_type=env-oidc client_id=i | Auth_Flow=0 Auth_AccessToken=from-env Identity_Federation_Client_Id=i
      type=databricks host=h http_path=/p auth_type=file-oidc client_id=i oidc_token_filepath=jwt | Auth_Flow=0 Auth_AccessToken=from-file
      type=databricks host=h http_path=/p auth_type=oauth azure_client_id=i azure_client_secret=s | Auth_Flow=1 OAuth2ClientId=i OAuth2Secret=s AzureTenantId=tenant
      type=databricks host=a.azuredatabricks.net http_path=/p client_id=i client_secret=s | AzureTenantId=tenant
      type=databricks host=a.azuredatabricks.net http_path=/p client_id=i client_secret=dose1 | Auth_Flow=1 !AzureTenantId
      """)
  void aTargetMeansToTheDriverWhatItMeansToDbt(String target, String expected) throws IOException {
    Files.writeString(folder.resolve("jwt"), "from-file\n");
    assertTold(
        told(target, Map.of("DATABRICKS_OIDC_TOKEN", "from-env", "ARM_TENANT_ID", "tenant")),
        expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type=redshift host=h sslmode=on                                      | sslmode is none of
      type=redshift host=h method=iam access_key_id=k                      | secret_access_key
      type=snowflake account=a authenticator=workload_identity             | workload_identity_provider
      type=bigquery method=service-account-json keyfile_json=aHVudGVyMg==  | is not JSON
      type=databricks host=h http_path=/p                                  | has no token
      type=databricks host=h http_path=/p auth_type=env-oidc client_id=i   | DATABRICKS_OIDC_TOKEN is not set
      type=databricks host=h http_path=/p auth_type=file-oidc client_id=i oidc_token_filepath=gone | gone
      type=databricks host=h http_path=/p auth_type=oauth azure_client_id=i | azure_client_secret
      """)
  void anIncompleteLogInIsAnErrorAndNoOtherWayIn(String target, String cause) {
    assertThatThrownBy(() -> told(target, Map.of()))
        .isInstanceOf(WarehouseException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aQuotaProjectTravelsInTheKeyOrIsSaidToBeLeftOut() throws IOException {
    Files.writeString(folder.resolve("key.json"), KEY);
    for (String key :
        new String[] {
          "method=service-account keyfile=key.json",
          "method=service-account-json keyfile_json.client_email=e@p keyfile_json.private_key=a\\nb",
          "method=service-account-json keyfile_json="
              + Base64.getEncoder().encodeToString(KEY.getBytes(StandardCharsets.UTF_8))
        }) {
      assertTold(
          told("type=bigquery project=p quota_project=q " + key, Map.of()),
          "OAuthServiceAcctEmail=e@p OAuthPvtKey="
              + KEY.replace("}", ",\"quota_project_id\":\"q\"}"));
    }
    String user = "type=bigquery project=p method=oauth quota_project=q";
    assertThat(Cloud.login(user, folder, Map.of()).notes())
        .singleElement()
        .asString()
        .contains("GOOGLE_CLOUD_QUOTA_PROJECT");
    assertThat(Cloud.login(user, folder, Map.of("GOOGLE_CLOUD_QUOTA_PROJECT", "q")).notes())
        .isEmpty();
  }

  @Test
  void theAzureTenantIsWhereTheWorkspaceRedirectsTo() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/aad/auth",
        exchange -> {
          exchange
              .getResponseHeaders()
              .set("Location", "https://login.invalid/4-2/oauth2/authorize?a=b");
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        });
    server.start();
    try {
      String target =
          "type=databricks host=http://127.0.0.1 http_path=/p azure_client_id=i azure_client_secret=s port="
              + server.getAddress().getPort();
      assertTold(told(target, Map.of()), "AzureTenantId=4-2");
      server.removeContext("/aad/auth");
      assertThatThrownBy(() -> told(target, Map.of())).hasMessageContaining("ARM_TENANT_ID");
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type=snowflake account=a                                | useProxy=true proxyHost=gate proxyPort=3128 proxyUser=me proxyPassword=p@ss
      type=snowflake account=a proxy_host=own proxy_port=1    | proxyHost=own !proxyUser
      type=databricks host=h http_path=/p token=t             | UseProxy=1 proxyHost=gate ProxyAuth=1 ProxyUid=me ProxyPwd=p@ss
      type=databricks host=db.inside http_path=/p token=t     | !proxyHost !UseProxy
      type=bigquery project=p                                 | proxyHost=gate proxyPort=3128 ProxyUid=me
      type=trino host=h method=jwt                            | httpProxy=gate:3128
      type=trino host=h                                       | !httpProxy
      type=redshift host=h                                    | !proxyHost
      """)
  void aDriverThatSpeaksHttpGetsTheProxy(String target, String expected) {
    assertTold(
        told(target, Map.of("HTTPS_PROXY", "http://me:p%40ss@gate:3128", "NO_PROXY", ".inside")),
        expected);
  }

  @Test
  void aUrlsOwnSettingWinsInAnyCase() {
    Login login =
        Locator.parse("jdbc:bigquery://https://h:443;maximumbytesbilled=5", folder::resolve)
            .address()
            .login(Map.of(), name -> null);
    assertTold(DriverDefaults.properties(login, new Proxies(name -> null)), "!MaximumBytesBilled");
  }
}
