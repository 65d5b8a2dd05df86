/** Gathers and ranks the likely causes of a wrong number. */
package grainline.workspace.cause;
