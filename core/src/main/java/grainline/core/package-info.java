/** The values that every layer shares: strengths, places, ids, diagnostics and digests. */
package grainline.core;
