/** The change engine: two compiled revisions in, typed changes and their findings out. */
package grainline.diff;
