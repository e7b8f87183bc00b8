/* global RowBitmap, html, isDarkFill, setText */
/* exported Painter */

const LABEL_PADDING_PX = 4;
const MIN_OUTLINED_PX = 3;
const FADED_ALPHA = 77;

/** Draws a range of rows: every box on a canvas, and over it an element for each frame that has room for a label. */
class Painter {
	/** @param {Viewer} viewer @param {HTMLElement} sheet as tall as all rows */
	constructor(viewer, sheet) {
		this.viewer = viewer;
		this.bitmap = new RowBitmap();
		this.labelLayer = html("div", { role: "none" });
		this.markLayer = html("div", { class: "marks", "aria-hidden": "true" });
		/** The gaps between rows. */
		this.ruleLayer = html("div", { class: "rules", "aria-hidden": "true" });
		sheet.append(this.bitmap.canvas, this.ruleLayer, this.labelLayer, this.markLayer);
		/** @type {HTMLElement[]} */
		this.pool = [];
		this.labelCount = 0;
		this.first = 0;
		this.end = 0;
	}

	/** @param {number} depth @param {number} x @param {number} width */
	position(depth, x, width) {
		const { state, settings } = this.viewer;
		return `left:${x}px;${state.icicle ? "top" : "bottom"}:${depth * settings.rowHeight}px;width:${width}px`;
	}

	/** Draw the rows from `first` up to `end`. @param {Layout} layout @param {number} width @param {number} first @param {number} end */
	paint(layout, width, first, end) {
		const { settings, state, matches, colours } = this.viewer;
		const { rowHeight } = settings;
		const { bitmap } = this;
		[this.first, this.end] = [first, end];
		const height = (end - first) * rowHeight;
		bitmap.resize(Math.max(1, Math.round(width * devicePixelRatio)), end - first);
		bitmap.canvas.style.cssText = `${this.position(first, 0, width)};height:${height}px`;
		this.ruleLayer.style.cssText = bitmap.canvas.style.cssText;
		while (rowHeight > 3 && this.ruleLayer.childElementCount < end - first) this.ruleLayer.append(html("div"));
		const fillOf = colours.filler();
		const shownLabels = this.labelCount;
		this.labelCount = 0;
		for (let depth = first; depth < end; depth++) {
			const row = layout.row(depth);
			this.paintRow(row, depth, fillOf, depth < layout.zoomRow);
			if (matches) this.paintHiddenMatches(row, matches);
			bitmap.finishRow(state.icicle ? depth - first : end - 1 - depth, state.icicle);
		}
		bitmap.show();
		for (let i = this.labelCount; i < shownLabels; i++) this.pool[i].hidden = true;
	}

	/** A low bar stands for frames too narrow to draw. @param {Box[]} row @param {number} index @param {(box: Box) => string} fillOf @param {boolean} isAncestor */
	paintRow(row, index, fillOf, isAncestor) {
		const { settings, matches, theme, weighing, view } = this.viewer;
		const { bitmap } = this;
		const ratio = devicePixelRatio;
		const hint = bitmap.pixel(theme.colour("hint"));
		const labelWidth = settings.rowHeight > 0.7 * settings.fontSize ? 3 * settings.fontSize : Infinity;
		for (const box of row) {
			const left = Math.round(box.x * ratio);
			const right = Math.round((box.x + box.width) * ratio);
			if (box.count) {
				// A lone short call in a lane would leave no trace.
				bitmap.fillLow(left, this.viewer.graph.interval ? Math.max(right, left + 1) : right, hint);
				continue;
			}
			const isMatch = matches?.named[box.frame.name];
			const isFaded = !isMatch && (matches !== null || isAncestor);
			const fill = isMatch ? theme.colour("match") : fillOf(box);
			bitmap.fill(
				left,
				box.width > 3 ? right - Math.round(ratio) : right,
				bitmap.pixel(fill, isFaded ? FADED_ALPHA : 255),
			);
			const isOneSided = weighing.isDiff && !view.total(box.frame, 1 - view.column);
			if (isOneSided) bitmap.hatch(left, right, ratio);
			if (box.width < labelWidth) continue;
			const look = isFaded ? "faded" : isDarkFill(fill) ? "on-dark" : "on-light";
			this.addLabel(box, index, isOneSided ? `${look} ${view.column === weighing.after ? "new" : "vanished"}` : look);
		}
	}

	/** Drawn last, so that no neighbour covers a match. @param {Box[]} row @param {Matches} matches */
	paintHiddenMatches(row, matches) {
		const { view, theme } = this.viewer;
		const ratio = devicePixelRatio;
		const pixel = this.bitmap.pixel(theme.colour("match"));
		for (const { frame, count, x, width } of row) {
			const siblings = frame.parent?.children ?? [];
			let isMarked = width < 1 && matches.named[frame.name] > 0;
			for (let index = frame.index; !isMarked && index < frame.index + count; index++)
				isMarked = view.leadsToMatch(siblings[index], matches);
			if (isMarked) this.bitmap.fill(Math.round(x * ratio), Math.round((x + Math.max(width, 1)) * ratio), pixel);
		}
	}

	/** @param {Box} box @param {number} row @param {string} look */
	addLabel({ frame, x, width }, row, look) {
		const { labels, names, settings, graph } = this.viewer;
		const label = (this.pool[this.labelCount++] ??= this.labelLayer.appendChild(html("div", { role: "treeitem" })));
		label.hidden = false;
		label.className = `frame ${look}${settings.nameattr(frame.name, "link") ? " link" : ""}${frame.title && " lane"}`;
		label.style.cssText = this.position(row, Math.round(x), Math.floor(width));
		label.setAttribute("aria-label", frame.title || names.shown(frame.name));
		label.setAttribute("aria-level", String(row + 1));
		setText(label, frame.title ? graph.layout.titleOf(frame) : labels.fit(frame.name, width - 2 * LABEL_PADDING_PX));
	}

	/** Outline the cursor, and each frame of one function. @param {Layout} layout @param {number} name @param {Frame | null} cursor */
	mark(layout, name, cursor) {
		const marks = [];
		for (let depth = this.first; depth < this.end; depth++) {
			for (const { frame, count, x, width } of layout.row(depth)) {
				if (count || (frame !== cursor && (name < 0 || frame.name !== name || width < MIN_OUTLINED_PX)))
					continue;
				const mark = html("div", { class: frame === cursor ? "cursor" : "same" });
				mark.style.cssText = this.position(depth, Math.round(x), Math.max(Math.round(width) - 1, 1));
				marks.push(mark);
			}
		}
		this.markLayer.replaceChildren(...marks);
	}
}
