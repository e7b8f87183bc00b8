// What a scope of fg-scope.h costs, beside two reads of std::chrono::steady_clock and a push_back.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { ROOT, printTable, verdict } from "../harness.js";

const SHARE = { must: 1, aim: 0.5 };

/** The nanoseconds for each scope, in the order of scope-cost.cpp. @param {string} program @param {string} clock */
function costs(program, clock) {
	const env = { ...process.env, FG_SCOPE_CLOCK: clock };
	return execFileSync(program, { encoding: "utf8", env }).trim().split("\n").map(Number);
}

/** @param {string} name @param {number} ns @param {number} usualNs @param {boolean} isJudged */
function row(name, ns, usualNs, isJudged) {
	const bars = [SHARE.must, SHARE.aim].map((bar) => (isJudged ? `${bar} ${verdict(ns <= bar * usualNs)}` : "-"));
	return [name, ns.toFixed(1), (ns / usualNs).toFixed(2), ...bars];
}

/** @param {string} scratch */
export function run(scratch) {
	const [source, program] = [path.join(ROOT, "bench/scope-cost.cpp"), path.join(scratch, "scope-cost")];
	execFileSync("g++", ["-std=c++11", "-O2", "-pthread", "-I", path.join(ROOT, "include"), source, "-o", program]);
	const [usual, flat, nested, computed] = costs(program, "");
	const [usualAgain, portable] = costs(program, "monotonic");
	const rows = [
		row("two std::chrono reads and a push_back", usual, usual, false),
		row("FG_SCOPE", flat, usual, true),
		row("FG_SCOPE, three deep", nested, usual, true),
		row("FG_SCOPE, tag made at run time", computed, usual, false),
		row("FG_SCOPE, monotonic clock", portable, usualAgain, false),
	];
	printTable("The cost of one scope", [["Timer", "ns", "Share", "Must", "Aim"], ...rows], 1);
}
