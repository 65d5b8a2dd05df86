/** Data types: what they are, how each dialect spells them, and which one two values share. */
package grainline.sql.type;
