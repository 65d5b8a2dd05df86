/**
 * Edits to the text of one query, as replacements of spans, so that all else stays as it is
 * written: a column's rename, and the fixes of findings.
 */
package grainline.sql.edit;
