# SPDX-License-Identifier: GPL-3.0-or-later
# Draw the medians of rows/grain.sh as SVG, with a panel for each graph.
# Usage: awk -f plot-grain.awk grain.tsv
# The colours are mid-tones on no background, to suit light and dark pages.

BEGIN {
  columns = 3; panel_width = 290; panel_height = 230
  left = 46; top = 32; width = 226; height = 150
  shortest = 0.02; longest = 1500; fastest = 2.2
  grey = "#7d8590"
  # Ours comes last, to lie on top.
  contenders = split("starpu libgomp libomp annotated", contender, " ")
  describe("starpu", "Hand-written StarPU", "#d9730d", "7 3")
  describe("libgomp", "OpenMP tasks, libgomp", "#1f9e77", "2 3")
  describe("libomp", "OpenMP tasks, libomp", "#b565c9", "8 3 2 3")
  describe("annotated", "starpu-gcc", "#2f81f7", "none")
}

{
  if (!($1 in points))
    graph[++graphs] = $1
  if ($3 == "sequential")
    duration[$1, ++points[$1]] = $2
  time[$1, $2, $3] = $4
  measured[$3] = 1
}

function describe(name, its_label, its_colour, its_dashes)
{
  label[name] = its_label
  colour[name] = its_colour
  dashes[name] = its_dashes
}

function x_of(microseconds)
{
  return left + width * log(microseconds / shortest) / log(longest / shortest)
}

function y_of(speed) { return top + height * (1 - speed / fastest) }

function text(x, y, anchor, words, style)
{
  printf "<text x='%.1f' y='%.1f' text-anchor='%s'%s>%s</text>\n",
    x, y, anchor, style, words
}

function rule(x1, y1, x2, y2, opacity)
{
  printf "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' opacity='%s'/>\n",
    x1, y1, x2, y2, grey, opacity
}

function curve(name, corners)
{
  printf "<polyline points='%s' fill='none' stroke='%s' stroke-width='%s'" \
    " stroke-dasharray='%s' stroke-linejoin='round'/>\n", corners,
    colour[name], (name == "annotated" ? 2.8 : 1.7), dashes[name]
}

function begin_panel(number)
{
  printf "<g transform='translate(%d %d)'>\n",
    (number - 1) % columns * panel_width,
    int((number - 1) / columns) * panel_height
}

function axes(    ticks, count, i)
{
  count = split("0.1 1 10 100 1000", ticks, " ")
  for (i = 1; i <= count; i++) {
    rule(x_of(ticks[i]), top, x_of(ticks[i]), top + height, 0.2)
    text(x_of(ticks[i]), top + height + 15, "middle", ticks[i])
  }
  count = split("0 0.5 1 1.5 2", ticks, " ")
  for (i = 1; i <= count; i++) {
    rule(left, y_of(ticks[i]), left + width, y_of(ticks[i]),
         ticks[i] == 1 ? 1 : 0.2)
    text(left - 6, y_of(ticks[i]) + 4, "end", ticks[i] "&#215;")
  }
  text(left + width / 2, top + height + 32, "middle",
       "&#181;s a task in sequential code")
}

function speeds(name, who,    i, point, sequential, corners)
{
  for (i = 1; i <= points[name]; i++) {
    point = name SUBSEP duration[name, i]
    sequential = time[point, "sequential"]
    corners = corners sprintf("%s%.1f,%.1f", (i > 1 ? " " : ""),
                              x_of(sequential),
                              y_of(sequential / time[point, who]))
  }
  curve(who, corners)
}

function panel(name,    i)
{
  text(left, top - 10, "start", toupper(substr(name, 1, 1)) substr(name, 2),
       bold)
  axes()
  for (i = 1; i <= contenders; i++)
    if (contender[i] in measured)
      speeds(name, contender[i])
}

function legend(    i, y)
{
  text(left, top - 10, "start", "Speed-up", bold)
  y = top + 16
  for (i = contenders; i >= 1; i--)
    if (contender[i] in measured) {
      curve(contender[i], left "," y " " (left + 36) "," y)
      text(left + 46, y + 4, "start", label[contender[i]])
      y += 24
    }
  rule(left, y, left + 36, y, 1)
  text(left + 46, y + 4, "start", "Sequential code")
  text(left, y + 36, "start", "Two workers; higher is better")
}

END {
  if (!graphs) {
    print "plot-grain.awk: there are no medians to draw" >"/dev/stderr"
    exit 1
  }
  bold = " font-size='14' font-weight='bold'"
  printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d'" \
    " font-family='sans-serif' font-size='12' fill='%s'>\n",
    columns * panel_width, (int(graphs / columns) + 1) * panel_height, grey
  print "<title>Speed against sequential code, by a task's duration</title>"
  for (number = 1; number <= graphs + 1; number++) {
    begin_panel(number)
    if (number <= graphs)
      panel(graph[number])
    else
      legend()
    print "</g>"
  }
  print "</svg>"
}
