/* global placeFrame */
/* exported zoomTo */

/**
 * Stretch a frame to the full width, dim its ancestors and hide all that is not above or below it.
 * @param {Graph} graph
 * @param {Frame} target The root undoes the zoom.
 */
function zoomTo(graph, target) {
	const root = graph.frames[0];
	const scale = root.width / target.width;
	const ancestors = new Set();
	for (let frame = target.parent; frame; frame = frame.parent) ancestors.add(frame);

	let inside = false;
	for (const frame of graph.frames) {
		inside = frame === target || (inside && frame.level > target.level);
		const isAncestor = ancestors.has(frame);
		frame.group.classList.toggle("ancestor", isAncestor);
		frame.group.classList.toggle("hidden", !inside && !isAncestor);
		if (isAncestor) placeFrame(graph, frame, root.x, root.width);
		else if (inside) placeFrame(graph, frame, root.x + (frame.x - target.x) * scale, frame.width * scale);
	}
}
