/** The workspace's warehouse: access, profiling, probes and masking. */
package grainline.workspace.warehouse;
