/** The one table of what is known about each dialect's functions and operators. */
package grainline.sql.function;
