<?php
// A small network trained by back-propagation, and k-means.
class Layer
{
    public $weights = [];
    public $bias = [];
    public $input;
    public $output;
    public function __construct($inputs, $outputs)
    {
        for ($o = 0; $o < $outputs; $o++) {
            $this->bias[$o] = 0;
            for ($i = 0; $i < $inputs; $i++) {
                $this->weights[$o][$i] = mt_rand() / mt_getrandmax() - 0.5;
            }
        }
    }
    public function forward($input)
    {
        $this->input = $input;
        $this->output = [];
        foreach ($this->weights as $o => $row) {
            $sum = $this->bias[$o];
            foreach ($row as $i => $weight) {
                $sum += $weight * $input[$i];
            }
            $this->output[] = 1 / (1 + exp(-$sum));
        }
        return $this->output;
    }
    public function backward($errors, $rate)
    {
        $back = array_fill(0, count($this->input), 0);
        foreach ($errors as $o => $error) {
            $delta = $error * $this->output[$o] * (1 - $this->output[$o]);
            for ($i = 0; $i < count($this->input); $i++) {
                $back[$i] += $delta * $this->weights[$o][$i];
                $this->weights[$o][$i] += $rate * $delta * $this->input[$i];
            }
            $this->bias[$o] += $rate * $delta;
        }
        return $back;
    }
}
mt_srand(6);
$layers = [new Layer(16, 24), new Layer(24, 4)];
$samples = [];
for ($n = 0; $n < 200; $n++) {
    $samples[] = array_map(fn($i) => sin($n * $i), range(1, 16));
}
for ($epoch = 0; $epoch < 40 * (int) ($argv[1] ?? 1); $epoch++) {
    $loss = 0;
    foreach ($samples as $n => $signal) {
        foreach ($layers as $layer) {
            $signal = $layer->forward($signal);
        }
        $errors = array_map(fn($value, $k) => ($k == $n % 4 ? 1 : 0) - $value, $signal, array_keys($signal));
        $loss += array_sum(array_map(fn($e) => $e * $e, $errors));
        foreach (array_reverse($layers) as $layer) {
            $errors = $layer->backward($errors, 0.3);
        }
    }
}
printf("%.5f\n", $loss);
