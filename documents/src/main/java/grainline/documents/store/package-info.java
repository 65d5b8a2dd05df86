/**
 * The store of documents: their sections, links and words, and what they say of the data. It is a
 * file of its own, so that editing a page compiles no SQL and a question about SQL reads no page.
 */
package grainline.documents.store;
