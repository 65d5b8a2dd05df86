/**
 * Brings expressions to a canonical form, and decides whether one condition implies another, in
 * three-valued logic. Keys and fingerprints both rest on it. {@link grainline.sql.simplify.Rule}
 * lists the rewrites.
 */
package grainline.sql.simplify;
