/** What a change to one node or column reaches. */
package grainline.workspace.impact;
