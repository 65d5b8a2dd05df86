/** The {@code fix} command. */
package grainline.tools.fix;
