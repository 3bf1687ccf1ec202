<?php
// An LRU cache of linked nodes and a trie, with string keys, untyped.
class Node
{
    public $prev;
    public $next;
    public $key;
    public $value;
    function __construct($key, $value)
    {
        $this->key = $key;
        $this->value = $value;
    }
}
class Cache
{
    private $map = [];
    private $head;
    private $tail;
    private $capacity;
    public $hits = 0;
    public $misses = 0;
    function __construct($capacity)
    {
        $this->capacity = $capacity;
        $this->head = new Node(null, null);
        $this->tail = new Node(null, null);
        $this->head->next = $this->tail;
        $this->tail->prev = $this->head;
    }
    private function unlink($node)
    {
        $node->prev->next = $node->next;
        $node->next->prev = $node->prev;
    }
    private function push($node)
    {
        $node->next = $this->head->next;
        $node->prev = $this->head;
        $this->head->next->prev = $node;
        $this->head->next = $node;
    }
    function get($key)
    {
        if (!isset($this->map[$key])) {
            $this->misses++;
            return null;
        }
        $this->hits++;
        $node = $this->map[$key];
        $this->unlink($node);
        $this->push($node);
        return $node->value;
    }
    function put($key, $value)
    {
        if (count($this->map) >= $this->capacity) {
            $last = $this->tail->prev;
            $this->unlink($last);
            unset($this->map[$last->key]);
        }
        $this->push($this->map[$key] = new Node($key, $value));
    }
}
class Trie
{
    public $children = [];
    public $count = 0;
    function add($word)
    {
        $node = $this;
        for ($i = 0, $n = strlen($word); $i < $n; $i++) {
            $char = $word[$i];
            if (!isset($node->children[$char])) {
                $node->children[$char] = new Trie();
            }
            $node = $node->children[$char];
            $node->count++;
        }
    }
    function size()
    {
        $size = 1;
        foreach ($this->children as $child) {
            $size += $child->size();
        }
        return $size;
    }
}
mt_srand(5);
$cache = new Cache(2000);
$trie = new Trie();
$sum = 0;
for ($i = 0; $i < 1500000 * (int) ($argv[1] ?? 1); $i++) {
    $id = mt_rand(0, 3) ? mt_rand(0, 1500) : mt_rand(0, 20000);
    $key = 'user:' . $id;
    $value = $cache->get($key);
    if ($value === null) {
        $cache->put($key, $value = $id * 3);
        $trie->add($key);
    }
    $sum += $value;
}
echo "$cache->hits $cache->misses $sum ", $trie->size(), "\n";
