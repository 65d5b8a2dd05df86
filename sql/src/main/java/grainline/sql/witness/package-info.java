/**
 * Finds a few rows on which two plans differ. It writes each plan as SQL for DuckDB, proposes rows
 * from the plans' conditions, and has a caller's engine run them.
 */
package grainline.sql.witness;
