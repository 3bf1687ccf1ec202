<?php
// A balanced tree with untyped nodes, walked by a recursive generator, and memoised recursion.
class Node
{
    public $left = null;
    public $right = null;
    public $height = 1;
    public $key;
    public $value;
    function __construct($key, $value)
    {
        $this->key = $key;
        $this->value = $value;
    }
}
function height($node)
{
    return $node ? $node->height : 0;
}
function refresh($node)
{
    $node->height = max(height($node->left), height($node->right)) + 1;
    return $node;
}
function rotateRight($node)
{
    $top = $node->left;
    $node->left = $top->right;
    $top->right = refresh($node);
    return refresh($top);
}
function rotateLeft($node)
{
    $top = $node->right;
    $node->right = $top->left;
    $top->left = refresh($node);
    return refresh($top);
}
function insert($node, $key, $value)
{
    if ($node === null) {
        return new Node($key, $value);
    }
    if ($key == $node->key) {
        $node->value += $value;
        return $node;
    }
    if ($key < $node->key) {
        $node->left = insert($node->left, $key, $value);
    } else {
        $node->right = insert($node->right, $key, $value);
    }
    $balance = height($node->left) - height($node->right);
    if ($balance > 1) {
        if ($key > $node->left->key) {
            $node->left = rotateLeft($node->left);
        }
        return rotateRight($node);
    }
    if ($balance < -1) {
        if ($key < $node->right->key) {
            $node->right = rotateRight($node->right);
        }
        return rotateLeft($node);
    }
    return refresh($node);
}
function walk($node)
{
    if (!$node) {
        return;
    }
    yield from walk($node->left);
    yield $node->key => $node->value;
    yield from walk($node->right);
}
function ways($amount, $coins, &$memo)
{
    if ($amount == 0) {
        return 1;
    }
    if ($amount < 0 || empty($coins)) {
        return 0;
    }
    $key = $amount . '-' . count($coins);
    if (isset($memo[$key])) {
        return $memo[$key];
    }
    return $memo[$key] = ways($amount - $coins[0], $coins, $memo) + ways($amount, array_slice($coins, 1), $memo);
}
$seed = 1;
for ($round = 0; $round < 8 * (int) ($argv[1] ?? 1); $round++) {
    $root = null;
    for ($i = 0; $i < 20000; $i++) {
        $seed = ($seed * 16807) % 2147483647;
        $root = insert($root, $seed % 10000, $i);
    }
    $sum = 0;
    foreach (walk($root) as $key => $value) {
        $sum = ($sum * 31 + $key + $value) % 1000003;
    }
    $memo = [];
    echo $root->height, " $sum ", ways(5000, [1, 2, 5, 10, 20, 50, 100], $memo), "\n";
}
