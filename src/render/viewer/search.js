/* exported highlight */

/**
 * Mark the frames whose names match.
 * @param {Graph} graph
 * @param {RegExp | null} pattern Null clears the marks.
 * @returns {number} The percentage of the root that they cover, with nested matches counted once.
 */
function highlight(graph, pattern) {
	let covered = 0;
	let outerLevel = Infinity;
	for (const frame of graph.frames.slice(1)) {
		const matches = pattern?.test(frame.name) ?? false;
		frame.group.classList.toggle("match", matches);
		if (frame.level > outerLevel) continue;
		outerLevel = matches ? frame.level : Infinity;
		if (matches) covered += frame.width;
	}
	return (100 * covered) / graph.frames[0].width;
}
