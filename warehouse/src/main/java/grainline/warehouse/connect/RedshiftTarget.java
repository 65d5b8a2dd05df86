package grainline.warehouse.connect;

import java.util.Locale;

/** The log-in of dbt-redshift, for Amazon's driver. */
final class RedshiftTarget {
  private RedshiftTarget() {}

  static String url(TargetFields target, String database) {
    String method = target.method("database", "iam", "iam_role");
    encryption(target);
    target.copy("loginTimeout", "connect_timeout");
    if (!target.field("role").isEmpty()) {
      target.statements.add(
          "set role " + Engine.REDSHIFT.quote(target.field("role").replaceAll("^\"|\"$", "")));
    }
    if (!target.field("query_group").isEmpty()) {
      target.statements.add(
          "set query_group to " + Engine.REDSHIFT.literal(target.field("query_group")));
    }
    if (method.equals("database")) {
      target.copy("user", "user");
      target.copy("password", "password", "pass");
      return "jdbc:redshift://" + target.host("5439") + "/" + database;
    }
    target.copy("Region", "region");
    target.copy("DbGroups", "db_groups");
    target.properties.put("AutoCreate", String.valueOf(target.flag("autocreate")));
    boolean serverless = target.need("host").contains("serverless") || target.flag("is_serverless");
    if (serverless) {
      target.properties.put("isServerless", "true");
      target.copy("serverlessWorkGroup", "serverless_work_group");
      target.copy("serverlessAcctId", "serverless_acct_id");
    } else {
      target.copy("ClusterID", "cluster_id");
    }
    if (method.equals("iam_role")) {
      target.properties.put("groupFederation", String.valueOf(!serverless));
    } else {
      target.copy("DbUser", "user");
    }
    if (method.equals("iam") && !target.field("access_key_id", "secret_access_key").isEmpty()) {
      target.properties.put("AccessKeyID", target.need("access_key_id"));
      target.properties.put("SecretAccessKey", target.need("secret_access_key"));
    } else {
      target.copy("Profile", "iam_profile");
    }
    return "jdbc:redshift:iam://" + target.host("5439") + "/" + database;
  }

  /** dbt takes PostgreSQL's six modes. The driver knows two, and takes neither without TLS. */
  private static void encryption(TargetFields target) {
    switch (target.field("sslmode").toLowerCase(Locale.ROOT)) {
      case "disable" -> target.properties.put("ssl", "false");
      case "", "allow", "prefer", "require", "verify-ca" ->
          target.properties.put("sslmode", "verify-ca");
      case "verify-full" -> target.properties.put("sslmode", "verify-full");
      default ->
          throw WarehouseException.unreachable(
              "The dbt target's sslmode is none of disable, allow, prefer, require, verify-ca and verify-full.");
    }
  }
}
