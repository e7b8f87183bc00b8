/* global Intervals, Patterns, Weighing */
/* exported commandFor */

/** One word for a shell. @param {string} word */
function shellWord(word) {
	return /^[\w./:,=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string[]} names */
function anyOf(names) {
	const escaped = [...new Set(names)].map(Patterns.escape);
	return escaped.length > 1 ? `^(${escaped.join("|")})$` : `^${escaped[0]}$`;
}

/** The plainest flags that keep just these. A main thread's id would stand for its whole process. @param {Thread[]} picked @param {Thread[]} all */
function threadFlags(picked, all) {
	/** @param {(thread: Thread) => boolean} isKept */
	const fits = (isKept) => all.every((thread) => isKept(thread) === picked.includes(thread));
	const pids = new Set(picked.map(({ pid }) => pid).filter((pid) => pid >= 0));
	const tids = new Set(picked.map(({ tid }) => tid).filter((tid) => tid >= 0));
	for (const ids of [pids, tids])
		if (fits(({ pid, tid }) => ids.has(pid) || ids.has(tid))) return [...ids].flatMap((id) => ["--thread", String(id)]);
	if (fits(({ tid }) => tids.has(tid))) return ["--label", `tid=${anyOf([...tids].map(String))}`];
	const names = picked.flatMap((thread) => thread.names);
	return fits((thread) => thread.names.some((name) => names.includes(name))) ? ["--thread", anyOf(names)] : null;
}

/**
 * The command that draws what a state selects from `file`, and the parts of the view that it has no flags for.
 * @param {Model} model @param {State} state @param {string} file
 */
function commandFor({ samples, names }, state, file) {
	const { range, versus } = state;
	const threads = samples && state.threads.length ? threadFlags(state.threads.map((each) => samples.threads[each]), samples.threads) : [];
	const choice = [
		...(samples && state.measure ? ["--weight", samples.measures[state.measure].name] : []),
		...(threads ?? []),
	];
	const shape = [
		...(state.focus >= 0 && !state.reverse ? ["--base", anyOf([names.full(state.focus)])] : []),
		...(state.fold ? ["--collapse-recursion"] : []),
	];
	const look = [
		...(state.reverse && state.focus < 0 ? ["--reverse"] : []),
		...(state.icicle ? ["--icicle"] : []),
		...(state.order === "time" && !versus && !(samples && state.reverse) ? ["--flamechart"] : []),
	];
	/** @param {string} tool @param {Interval | null} interval @param {string[]} flags */
	const run = (tool, interval, flags) =>
		[tool, ...(interval ? ["--time-range", Intervals.text(interval)] : []), ...choice, ...flags, file.replace(/^-/, "./-")]
			.map(shellWord)
			.join(" ");
	const output = file === "selection.svg" ? "-o selection-2.svg" : "-o selection.svg";
	const lacks = [
		...(threads ? [] : ["the threads"]),
		...(state.focus >= 0 && state.reverse ? ["the callers"] : []),
		...(state.hidden.length ? ["what is hidden"] : []),
		...(state.zoom.length ? ["the zoom"] : []),
		...(state.search ? ["the search"] : []),
	];
	if (!range || !versus || !samples) return { text: `${run("fg-svg", range, [...shape, ...look])} ${output}`, lacks };
	const others = (versus === "rest" ? Weighing.restOf(range, samples) : [versus]).map((part) => run("fg-collapse", part, []));
	const draw = ["fg-svg", ...shape, ...look].map(shellWord).join(" ");
	return { text: `fg-diff -n <(${others.join("; ") || ":"}) <(${run("fg-collapse", range, [])}) | ${draw} ${output}`, lacks };
}
