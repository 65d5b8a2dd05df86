package grainline.tools.linking;

import grainline.tools.Company;

/** A small LookML project over a {@link Company}. */
final class Looker {
  static final String ORDERS =
      """
      view: orders {
        sql_table_name: @{schema}."ORDERS" ;;
        dimension: id { primary_key: yes }
        dimension: customer_id { sql: ${TABLE}.customer_id ;; }
        dimension: status { sql: status ;; } # a bare column
        dimension: total { type: number sql: ${TABLE}.total ;; }
        dimension_group: ordered { type: time timeframes: [date, month] sql: ${TABLE}.ordered_at ;; }
        measure: revenue {
          type: sum
          sql: ${total} ;;
          filters: [status: "paid"]
        }
        measure: count { type: count }
      }
      """;

  private Looker() {}

  /** Writes it into a folder, given with a slash at its end. */
  static Company in(Company company, String folder) {
    return company
        .write(
            folder + "manifest.lkml", "project_name: \"bi\"\nconstant: schema { value: \"main\" }")
        .write(folder + "views/orders.view.lkml", ORDERS)
        .write(
            folder + "views/customers.view.lkml",
            "view: customers { dimension: id { primary_key: yes } dimension: region {} }")
        .write(
            folder + "shop.model.lkml",
            """
            include: "/views/*.view"
            explore: orders {
              join: buyer { from: customers sql_on: ${orders.customer_id} = ${buyer.id} ;; relationship: many_to_one }
            }
            """)
        .write(
            folder + "sales.dashboard.lookml",
            """
            - dashboard: sales
              elements:
                - {name: by_month, model: shop, explore: orders, fields: [orders.ordered_month, orders.revenue]}
                - {name: by_region, model: shop, explore: orders, fields: [buyer.region, orders.count]}
            """);
  }
}
