/** The {@code rename} command. */
package grainline.tools.rename;
