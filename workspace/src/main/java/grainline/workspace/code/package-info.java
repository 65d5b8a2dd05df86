/** The code graph in a file of its own, kept up to date one source file at a time. */
package grainline.workspace.code;
