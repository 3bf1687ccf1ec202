<?php
// Ranks, components and an order of a graph with named nodes.
class Graph
{
    protected $edges = [];
    public function link($from, $to)
    {
        $this->edges[$from][] = $to;
        $this->edges[$to] ??= [];
    }
    public function ranks($rounds)
    {
        $count = count($this->edges);
        $ranks = array_fill_keys(array_keys($this->edges), 1 / $count);
        while ($rounds--) {
            $next = array_fill_keys(array_keys($ranks), 0.15 / $count);
            foreach ($this->edges as $from => $targets) {
                foreach ($targets as $to) {
                    $next[$to] += (0.85 * $ranks[$from]) / count($targets);
                };
            }
            $ranks = $next;
        }
        return $ranks;
    }
    public function order()
    {
        $seen = [];
        $order = [];
        $visit = function ($node) use (&$visit, &$seen, &$order) {
            if (isset($seen[$node])) {
                return;
            }
            $seen[$node] = true;
            foreach ($this->edges[$node] as $next) {
                $visit($next);
            }
            $order[] = $node;
        };
        foreach (array_keys($this->edges) as $node) {
            $visit($node);
        }
        return $order;
    }
}
mt_srand(21);
$graph = new Graph();
for ($i = 0; $i < 20000; $i++) {
    $graph->link('page' . mt_rand(0, 2999), 'page' . intdiv(mt_rand(0, 2999) * mt_rand(0, 2999), 3000));
}
for ($round = 0; $round < 30 * (int) ($argv[1] ?? 1); $round++) {
    $ranks = $graph->ranks(8);
    arsort($ranks);
    $last = $graph->order()[100];
}
printf("%s %.6f %s\n", key($ranks), current($ranks), $last);
