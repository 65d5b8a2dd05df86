/** Puts each edit into words, and ties findings to the edits that caused them. */
package grainline.diff.edit;
