// Another Math for Node, whose inexact results are one ULP nearer to zero. It has the settings and the report of report.h.
const fs = require("fs");
const { ULPLAB_REPORT: reportPath, ULPLAB_ONLY: onlyPath } = process.env;
const only = onlyPath && fs.readFileSync(onlyPath, "utf8");
const report = (line) => fs.appendFileSync(reportPath, line);
const float = new Float64Array(1);
const bits = new BigUint64Array(float.buffer);
let times = 0;

report(`in ${process.execPath}\n`);
process.on("exit", () => report(`times ${times}\n`));

const names = "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 pow cbrt hypot";
for (const name of names.split(" ")) {
  const real = Math[name];
  const site = `at Math.${name} 0 \n`;
  let acts;
  Math[name] = (...args) => {
    float[0] = real(...args);
    // There is no wider type to ask, so a result counts as exact if it is whole, or fits a float32.
    const isExact = !Number.isFinite(float[0]) || Number.isSafeInteger(float[0]) || Math.fround(float[0]) === float[0];
    if (isExact) return float[0];
    if (acts === undefined) {
      report(site);
      acts = !onlyPath || only.includes(site);
    }
    if (acts) {
      bits[0]--;
      times++;
    }
    return float[0];
  };
}
