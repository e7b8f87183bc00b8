/* global channelsOf, context2d, html */
/* exported RowBitmap */

/**
 * A canvas painted a row of frames at a time. A row is two lines of pixels, copied down to its height, which is far
 * cheaper than a call to the canvas for each of many thousand frames.
 */
class RowBitmap {
	constructor() {
		this.canvas = html("canvas", { "aria-hidden": "true" });
		this.image = new ImageData(1, 1);
		this.pixels = new Uint32Array(1);
		/** The line for the half of a row that is nearer the root, and that for the other half. */
		this.near = new Uint32Array(1);
		this.far = new Uint32Array(1);
		/** @type {Map<string, number>[]} by alpha */
		this.packed = [];
	}

	/** @param {number} width @param {number} height */
	resize(width, height) {
		if (width === this.image.width && height === this.image.height) return;
		Object.assign(this.canvas, { width, height });
		this.image = new ImageData(width, height);
		this.pixels = new Uint32Array(this.image.data.buffer);
		this.near = new Uint32Array(width);
		this.far = new Uint32Array(width);
	}

	/** @param {string} colour #rrggbb @param {number} alpha from 0 to 255 */
	pixel(colour, alpha = 255) {
		const known = (this.packed[alpha] ??= new Map());
		let pixel = known.get(colour);
		if (pixel === undefined)
			known.set(colour, (pixel = new Int32Array(Uint8Array.of(...channelsOf(colour), alpha).buffer)[0]));
		return pixel;
	}

	/** At least one pixel is filled. @param {number} left @param {number} right @param {number} pixel */
	fill(left, right, pixel) {
		const { near, far } = this;
		let x = Math.min(left, near.length - 1);
		do near[x] = far[x] = pixel;
		while (++x < right);
	}

	/** Fill the near half, where it is empty. @param {number} left @param {number} right @param {number} pixel */
	fillLow(left, right, pixel) {
		for (let x = left; x < right; x++) this.near[x] ||= pixel;
	}

	/** Copy the row into the image, and start an empty one. @param {number} top @param {number} height @param {boolean} isRootAbove */
	finishRow(top, height, isRootAbove) {
		for (let y = 0; y < height; y++)
			this.pixels.set(y < height / 2 === isRootAbove ? this.near : this.far, (top + y) * this.near.length);
		this.near.fill(0);
		this.far.fill(0);
	}

	show() {
		context2d(this.canvas).putImageData(this.image, 0, 0);
	}
}
