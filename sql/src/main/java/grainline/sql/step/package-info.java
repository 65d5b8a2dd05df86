/** A plan as the flat list of steps that a person would name, and their text. */
package grainline.sql.step;
