/**
 * YAML read as dbt reads it (YAML 1.1 scalars, anchors, merge keys), with the line of each value.
 */
package grainline.io.yaml;
