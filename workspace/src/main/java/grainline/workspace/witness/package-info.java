/** Gives findings the rows that show them: chooses the models to run, and runs them on DuckDB. */
package grainline.workspace.witness;
