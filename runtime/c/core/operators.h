// PHP's conversions, arithmetic and comparisons, with their warnings and errors. Operands are never references.
#pragma once

bool value_to_bool(Value value); // does not warn of NAN
int64_t value_to_int(Value value);
double value_to_float(Value value);
String *value_to_string(Value value); // the empty string if it throws
Array *value_to_array(Value value);
int64_t float_to_int(double number); // as a cast does, without its warning
bool float_fits_int(double number);
int64_t float_to_int_implicitly(double number); // as an operand or a key: warns if anything is lost
int64_t string_to_int(String *string);
double string_to_float(String *string);
int64_t value_compare(Value left, Value right);
bool value_equals(Value left, Value right);
bool value_identical(Value left, Value right);
BORROWED const char *value_type_name(Value value);  // as in "Unsupported operand types": "bool", or the class
BORROWED const char *value_given_name(Value value); // as in "must be of type int, true given"

// An int or a float; UNDEF if the string does not start with a number. `whole`: nothing but white space follows.
Value string_to_number(const char *bytes, int64_t length, bool *whole);

int64_t op_to_int(Value value, const Site *site);
double op_to_float(Value value, const Site *site);
bool op_to_bool(Value value, const Site *site);
String *op_to_string(Value value, const Site *site);
Array *op_to_array(Value value, const Site *site);
Value op_to_printable(Value value, const Site *site); // a scalar stays as it is, and anything else becomes a string

Value op_add(Value left, Value right, const Site *site);
Value op_subtract(Value left, Value right, const Site *site);
Value op_multiply(Value left, Value right, const Site *site);
Value op_divide(Value left, Value right, const Site *site);
Value op_power(Value left, Value right, const Site *site);
Value op_modulo(Value left, Value right, const Site *site);
Value op_shift_left(Value left, Value right, const Site *site);
Value op_shift_right(Value left, Value right, const Site *site);
Value op_bit_and(Value left, Value right, const Site *site);
Value op_bit_or(Value left, Value right, const Site *site);
Value op_bit_xor(Value left, Value right, const Site *site);
Value op_bit_not(Value value, const Site *site);
Value op_increment(Value value, const Site *site); // the operand itself if it throws
Value op_decrement(Value value, const Site *site);

bool op_equal(Value left, Value right, const Site *site);
bool op_identical(Value left, Value right, const Site *site);
bool op_less(Value left, Value right, const Site *site);
bool op_less_or_equal(Value left, Value right, const Site *site);
int64_t op_compare(Value left, Value right, const Site *site);

// The operators of compound assignments. The last four ignore their operand.
enum {
    UPDATE_ADD,
    UPDATE_SUBTRACT,
    UPDATE_MULTIPLY,
    UPDATE_DIVIDE,
    UPDATE_POWER,
    UPDATE_MODULO,
    UPDATE_SHIFT_LEFT,
    UPDATE_SHIFT_RIGHT,
    UPDATE_BIT_AND,
    UPDATE_BIT_OR,
    UPDATE_BIT_XOR,
    UPDATE_CONCAT,
    UPDATE_PRE_INCREMENT,
    UPDATE_PRE_DECREMENT,
    UPDATE_POST_INCREMENT,
    UPDATE_POST_DECREMENT,
};

Value value_update(int64_t update, Value left, Value right); // the new value
