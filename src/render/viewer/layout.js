/* exported Layout */

/**
 * A frame on the screen. With a `count`, it stands for that many neighbours, from `frame` on, which are too narrow to
 * draw.
 * @typedef {{frame: Frame, x: number, width: number, count: number, isWaker: boolean}} Box
 */

/** How many boxes are placed at once; further rows wait until they are scrolled to. */
const EAGER_BOXES = 30000;

/** The boxes of one zoom, by depth and from left to right. */
class Layout {
	/**
	 * @param {TreeView} view @param {Frame} zoom @param {number} width @param {number} minWidth
	 * @param {number} wakerMark the name beyond which frames belong to a waker, or NaN
	 */
	constructor(view, zoom, width, minWidth, wakerMark) {
		this.view = view;
		this.zoom = zoom;
		this.scale = zoom.width ? width / zoom.width : 0;
		this.minWidth = minWidth;
		this.wakerMark = wakerMark;
		this.isComplete = false;
		let isWaker = false;
		/** @type {Box[][]} */
		this.rows = [view.root, ...zoom.path()].map((frame) => {
			isWaker ||= frame.parent?.name === wakerMark;
			return [{ frame, x: 0, width, count: 0, isWaker }];
		});
		for (let boxes = 0; boxes < EAGER_BOXES && !this.isComplete;) boxes += this.addRow();
	}

	/** Exact once the layout is complete, and until then an upper limit. */
	get rowCount() {
		return this.isComplete ? this.rows.length : this.view.stacks.tree.height + 1;
	}

	/** @param {number} depth */
	row(depth) {
		while (depth >= this.rows.length && !this.isComplete) this.addRow();
		return this.rows[depth] ?? [];
	}

	addRow() {
		/** @type {Box[]} */
		const row = [];
		for (const box of this.rows[this.rows.length - 1]) if (!box.count) this.addChildren(row, box);
		if (row.length) this.rows.push(row);
		else this.isComplete = true;
		return row.length;
	}

	/** @param {Box[]} row @param {Box} parent */
	addChildren(row, parent) {
		const children = this.view.children(parent.frame);
		const isWaker = parent.isWaker || parent.frame.name === this.wakerMark;
		const minWeight = this.minWidth / this.scale;
		for (let index = 0; index < children.length;) {
			const frame = children[index];
			const count = frame.width < minWeight ? countStartingBefore(children, index, frame.start + minWeight) : 0;
			const last = children[index + Math.max(count - 1, 0)];
			const width = count ? last.start - frame.start + last.width : frame.width;
			if (count > 1 && last.width >= minWeight) {
				const x = parent.x + frame.start * this.scale;
				row.push({ frame, x, width: (last.start - frame.start) * this.scale, count: count - 1, isWaker });
				index += count - 1;
			} else {
				row.push({ frame, x: parent.x + frame.start * this.scale, width: width * this.scale, count, isWaker });
				index += count || 1;
			}
		}
	}

	/** @param {number} depth @param {number} x */
	boxAt(depth, x) {
		const row = depth < 0 ? [] : this.row(depth);
		const exact = row.find((box) => x >= box.x && x < box.x + box.width);
		return exact ?? row.find((box) => x >= box.x - 1 && x < box.x + box.width + 1);
	}

	/** @param {Frame} frame */
	boxOf(frame) {
		return this.row(frame.depth).find((box) => box.frame === frame && !box.count);
	}
}

/**
 * How many of the siblings from `first` on start before `limit`: at least one.
 * @param {Frame[]} siblings @param {number} first @param {number} limit
 */
function countStartingBefore(siblings, first, limit) {
	let low = first + 1;
	for (let high = siblings.length; low < high;) {
		const middle = (low + high) >>> 1;
		if (siblings[middle].start < limit) low = middle + 1;
		else high = middle;
	}
	return low - first;
}
