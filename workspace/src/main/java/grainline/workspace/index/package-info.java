/** The working tree's revision as it is stored in {@code .grainline/}, and how it is kept fresh. */
package grainline.workspace.index;
