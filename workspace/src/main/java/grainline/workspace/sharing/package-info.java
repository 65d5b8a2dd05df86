/** Brings in work that was done elsewhere: a shared index, or a query log. */
package grainline.workspace.sharing;
