// A made-up Android trace of any length, as ftrace text and in Perfetto's format. One frame is encoded once; each copy
// of it gets its own times and batch number written over the first one's.
import fs from "node:fs";

const PID = 4100;
const TID = 4131;
const FIRST_SECOND = 100_000;
const FIRST_BATCH = 1_000_000;
const FRAME_US = 10_000;
const TICKS_PER_US = 19.2;
/** Events in a frame. Those that are not the ten of `drawing` are the scheduler's. */
const FRAME_EVENTS = 200;
const STEP_US = FRAME_US / FRAME_EVENTS;
const FRAMES_PER_WRITE = 100;

/**
 * A value that differs between frames is a function of the frame, and always has as many digits.
 * @typedef {(frame: number) => number} Varying
 * @typedef {string | number | Varying} Value
 * @typedef {[label: string, protoField: number, value: Value]} Field
 * @typedef {{name: string, protoField: number, fields: Field[]}} TraceEvent
 * @typedef {Buffer | {size: number, put: (out: Buffer, at: number, frame: number) => void}} Piece
 */

/** @param {number} frame @param {number} step */
function timeUs(frame, step) {
	return FIRST_SECOND * 1e6 + frame * FRAME_US + step * STEP_US;
}

/** @param {string} body @returns {TraceEvent} */
function marker(body) {
	return { name: "tracing_mark_write", protoField: 3, fields: [["", 2, body]] };
}

/** @param {string} stage @param {number} protoField @param {Field[]} fields @returns {TraceEvent} */
function batchEvent(stage, protoField, fields) {
	return {
		name: `adreno_cmdbatch_${stage}`,
		protoField,
		fields: [["ctx=", 1, 14], ["ts=", 2, (frame) => FIRST_BATCH + frame], ...fields],
	};
}

/** The events that a reader keeps, by their step in the frame. @returns {Map<number, TraceEvent>} */
function drawing() {
	/** @param {number} step @returns {Varying} */
	const ticks = (step) => (frame) => Math.round(timeUs(frame, step) * TICKS_PER_US);
	/** @type {Field[]} */
	const onRing = [["ctx_prio=", 8, 8], ["inflight=", 3, 1]];
	return new Map([
		[0, marker(`B|${PID}|DrawFrame`)],
		[5, marker(`B|${PID}|dequeueBuffer`)],
		[10, marker(`E|${PID}`)],
		[20, marker(`B|${PID}|flush commands`)],
		[30, batchEvent("queued", 534, [["ctx_prio=", 5, 8], ["queued=", 3, 1], ["flags=", 4, 0]])],
		[31, batchEvent("submitted", 535, [...onRing, ["ticks=", 5, ticks(31)], ["time=", 6, 812], ["rb_id=", 9, 2]])],
		[35, marker(`E|${PID}`)],
		[40, marker(`E|${PID}`)],
		[41, marker(`C|${PID}|queued buffers|1`)],
		[120, batchEvent("retired", 537, [...onRing, ["start=", 6, ticks(33)], ["retire=", 7, ticks(119)], ["rb_id=", 9, 2]])],
	]);
}

/** @param {number} step @returns {TraceEvent} */
function schedulerEvent(step) {
	const [name, tid] = [`binder:610_${step % 16}`, 700 + (step % 16)];
	/** @type {Field[]} */
	const waking = [["comm=", 1, name], ["pid=", 2, tid], ["prio=", 3, 120], ["target_cpu=", 5, step % 8]];
	/** @type {Field[]} */
	const switching = [
		["prev_comm=", 1, "RenderThread"], ["prev_pid=", 2, TID], ["prev_prio=", 3, 110], ["prev_state=", 4, 1],
		["==> next_comm=", 5, name], ["next_pid=", 6, tid], ["next_prio=", 7, 120],
	];
	if (step % 3 === 0) return { name: "sched_waking", protoField: 20, fields: waking };
	return { name: "sched_switch", protoField: 4, fields: switching };
}

function frameEvents() {
	const kept = drawing();
	return Array.from({ length: FRAME_EVENTS }, (_, step) => kept.get(step) ?? schedulerEvent(step));
}

/** @param {Value | ((frame: number) => string)} value @returns {Piece} */
function text(value) {
	if (typeof value !== "function") return Buffer.from(String(value));
	return { size: String(value(0)).length, put: (out, at, frame) => out.write(String(value(frame)), at, "latin1") };
}

/** @param {TraceEvent} event @param {number} step */
function line({ name, fields }, step) {
	return [
		text(`    RenderThread-${TID}    (   ${PID}) [006] d..2. `),
		text((frame) => (timeUs(frame, step) / 1e6).toFixed(6)),
		text(`: ${name}:`),
		...fields.flatMap(([label, , value]) => [text(` ${label}`), text(value)]),
		text("\n"),
	];
}

/** @param {Buffer} out @param {number} at @param {number} value @param {number} size */
function writeVarint(out, at, value, size) {
	for (let i = 0; i < size; i++) {
		const rest = Math.floor(value / 128);
		out[at + i] = value - rest * 128 + (i < size - 1 ? 128 : 0);
		value = rest;
	}
}

/** @param {number | Varying} value @returns {Piece} */
function varint(value) {
	const size = Math.ceil((typeof value === "function" ? value(0) : value).toString(2).length / 7);
	if (typeof value === "function") {
		return { size: size + 1, put: (out, at, frame) => writeVarint(out, at, value(frame), size + 1) }; // room to grow
	}
	const bytes = Buffer.alloc(size);
	writeVarint(bytes, 0, value, size);
	return bytes;
}

/** @param {Piece} piece */
function sizeOf(piece) {
	return "size" in piece ? piece.size : piece.length;
}

/** @param {number} field @param {Piece[]} pieces */
function message(field, pieces) {
	return [varint(field * 8 + 2), varint(pieces.reduce((sum, piece) => sum + sizeOf(piece), 0)), ...pieces];
}

/** @param {number} field @param {Value} value */
function scalar(field, value) {
	return typeof value === "string" ? message(field, [text(value)]) : [varint(field * 8), varint(value)];
}

/** @param {TraceEvent} event @param {number} step */
function ftraceEvent({ protoField, fields }, step) {
	return message(2, [
		...scalar(1, (frame) => timeUs(frame, step) * 1000),
		...scalar(2, TID),
		...message(protoField, fields.flatMap(([, field, value]) => scalar(field, value))),
	]);
}

/** Write frames until the file has `size` bytes. @param {string} file @param {string} head @param {Piece[]} pieces @param {number} size */
function writeFrames(file, head, pieces, size) {
	const first = Buffer.concat(pieces.map((piece) => ("size" in piece ? Buffer.alloc(piece.size) : piece)));
	const out = Buffer.alloc(first.length * FRAMES_PER_WRITE, first);
	let offset = 0;
	const holes = pieces.flatMap((piece) => {
		offset += sizeOf(piece);
		return "size" in piece ? [{ at: offset - piece.size, put: piece.put }] : [];
	});
	const fd = fs.openSync(file, "w");
	fs.writeFileSync(fd, head);
	let frames = 0;
	while (frames * first.length < size) {
		for (let i = 0; i < FRAMES_PER_WRITE; i++, frames++) {
			for (const { at, put } of holes) put(out, i * first.length + at, frames);
		}
		fs.writeFileSync(fd, out);
	}
	fs.fsyncSync(fd); // so that writeback does not disturb a measurement
	fs.closeSync(fd);
	return { file, batches: frames, events: frames * FRAME_EVENTS, kept: frames * drawing().size };
}

/** @param {string} file @param {number} size */
export function writeText(file, size) {
	return writeFrames(file, "# tracer: nop\n", frameEvents().flatMap(line), size);
}

/** Only the events that a reader keeps, as from a capture without the scheduler. @param {string} file @param {number} size */
export function writeDenseText(file, size) {
	const trace = writeFrames(file, "# tracer: nop\n", [...drawing()].flatMap(([step, event]) => line(event, step)), size);
	return { ...trace, events: trace.kept };
}

/** Each frame is a packet with one bundle of events. @param {string} file @param {number} size */
export function writePerfetto(file, size) {
	return writeFrames(file, "", message(1, message(1, [...scalar(1, 6), ...frameEvents().flatMap(ftraceEvent)])), size);
}
