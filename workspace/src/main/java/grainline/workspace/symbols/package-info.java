/** The code graph's part in the answers of other tools. */
package grainline.workspace.symbols;
