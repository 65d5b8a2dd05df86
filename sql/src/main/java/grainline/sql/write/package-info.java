/** Writes SQL for a dialect: quoted names and strings, and syntax trees as text. */
package grainline.sql.write;
