/**
 * Says what a row stands for, in the words that its author would use. It opens surrogate keys,
 * which is exact, and where no key is proved it presumes one from the shape of the query and the
 * names of its columns. A presumption lists its premises, and no rule or verdict rests on it.
 */
package grainline.sql.identity;
