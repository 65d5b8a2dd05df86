/** Runs other programs. */
package grainline.io.process;
