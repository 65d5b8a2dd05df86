/** Groups models into business domains. */
package grainline.workspace.domains;
