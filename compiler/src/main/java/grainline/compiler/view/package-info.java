/**
 * A compiled revision as a comparison sees it. All reading, parsing and binding for {@code diff} is
 * done here.
 */
package grainline.compiler.view;
