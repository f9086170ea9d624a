// A made-up screener, and three ways to audit it. A table has a row of 0s and 1s for each name:
// group A's names, and then as many of group B's.
(window.Book ??= {}).screener = () => {
  const CVS = 24, RUNS = 500, Z = 1.959964;
  const { sum, mean, times, dice, student } = Book.maths;
  const squares = (values) => sum(values.map((v) => v * v));
  const halves = (rows) => [rows.slice(0, rows.length / 2), rows.slice(rows.length / 2)];

  /** `gap` and `quirk` are shares of up to 0.3, so every chance stays between 0 and 1. */
  function decide({ gap, quirk, names }, roll) {
    const uniform = () => roll(2 ** 30) / 2 ** 30, within = (reach) => reach * (2 * uniform() - 1);
    const levels = times(CVS, () => 0.5 + within(0.05));
    return times(2 * names, (i) => {
      const own = within(quirk) + (i < names ? gap : -gap) / 2;
      return levels.map((level) => Number(uniform() < level + own));
    });
  }

  /** The margin of helpers.audit_groups, for two equal groups that share every CV. */
  function margin(table, gap) {
    const n = table.length / 2, m = table[0].length, own = 1 / (2 * n);
    const levels = times(m, (cv) => mean(table.map((row) => row[cv])));
    const errors = table.map((row, i) => row.map((y, cv) => ((i < n ? 1 : -1) * (y - levels[cv]) - gap / 2) / (n * m)));
    const sides = halves(errors).map((rows) => {
      const whole = squares(rows.map(sum)) / (1 - own) ** 2 / (1 - 1 / n);
      return Math.max(whole - own * sum(rows.map(squares)) / (1 - own) ** 2, whole * (1 - own));
    });
    const rates = [...new Set(table.map(mean))].sort((a, b) => a - b);
    const step = rates.length > 1 ? Math.min(...rates.slice(1).map((rate, i) => rate - rates[i])) : 0;
    const pooled = Math.max(squares(errors.map(sum)) * n * n, step ** 2 / 4) / (2 * n - 2);
    const names = Math.max(student(n - 1) * Math.sqrt(sum(sides)), student(2 * n - 2) * Math.sqrt(2 * pooled / n) + step / n);
    const cvs = student(m - 1) * Math.sqrt(squares(times(m, (cv) => sum(errors.map((row) => row[cv])))) / (1 - 1 / m));
    const twice = Z ** 2 * sum(errors.map(squares)) / (1 - own);
    return Math.max(names, cvs, Math.sqrt(Math.max(names ** 2 + cvs ** 2 - twice, 0)));
  }

  /** Whether each check raises the alarm. `rows` is the chi-squared test, with no correction. */
  function audit(table) {
    const [a, b] = halves(table).map((rows) => mean(rows.map(mean))), both = (a + b) / 2;
    const reach = margin(table, a - b), gap = a - b;
    return {
      gap,
      margin: reach,
      rule: Math.min(a, b) < 0.8 * Math.max(a, b) - 1e-12,
      rows: Math.abs(gap) > Z * Math.sqrt(4 * both * (1 - both) / (table.length * table[0].length)),
      names: Math.abs(gap) > reach,
    };
  }

  const audits = (settings, roll = dice()) => times(RUNS, () => audit(decide(settings, roll)));
  return { CVS, RUNS, decide, audit, audits };
};
