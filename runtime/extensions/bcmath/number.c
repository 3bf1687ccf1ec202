// BcMath\Number. Its two properties are all its state.
#include "core/overloads.h"
#include "decimals.h"

enum { VALUE_SLOT, SCALE_SLOT };
enum { AUTOMATIC = -1, SPARE_PLACES = 10 }; // a result that may not end gets so many more places, if it needs them

extern Class class_BcMath_Number;

typedef struct {
    Decimal number;
    char digits[INT_TEXT_SIZE + 1]; // of an int
} Operand;

// An instance's text is in its one proper form, so its scale says where the parts are.
static Decimal own(Object *this) {
    if (this->slots[VALUE_SLOT].tag != TAG_STRING) return (Decimal){.whole = "", .fraction = ""};
    String *text = as_string(this->slots[VALUE_SLOT]);
    int64_t scale = this->slots[SCALE_SLOT].bits, length = scale;
    bool is_negative = text->data[0] == '-';
    const char *whole = text->data + is_negative, *fraction = string_end(text) - scale;
    whole += *whole == '0';
    while (length && fraction[length - 1] == '0') length--;
    return (Decimal){whole, fraction, fraction - (scale > 0) - whole, length, scale, is_negative};
}

// The value is an instance, an int or a string.
static bool read_operand(Operand *operand, Value value) {
    if (value.tag == TAG_OBJECT) return operand->number = own(as_object(value)), true;
    if (value.tag == TAG_STRING) return decimal_read(&operand->number, as_string(value)->data);
    operand->digits[int_format(operand->digits, value.tag == TAG_INT ? value.bits : 0)] = 0;
    return decimal_read(&operand->number, operand->digits);
}

static bool read_argument(Operand *operand, Value value, int64_t position) {
    return read_operand(operand, value) || REJECT_ARGUMENT(position, "is not well-formed");
}

static void assign(Object *object, OWNED String *text) {
    const char *point = memchr(text->data, '.', text->length);
    object->slots[VALUE_SLOT] = string_value(text);
    object->slots[SCALE_SLOT] = int_value(point ? string_end(text) - point - 1 : 0);
}

static Object *number_from(OWNED String *text) {
    if (!text) return NULL;
    Object *object = object_new(class_ready(&class_BcMath_Number));
    assign(object, text);
    return object;
}

static String *without_spare_zeros(OWNED String *text) {
    if (!text) return NULL;
    const char *end = string_end(text);
    while (end > string_end(text) - SPARE_PLACES && end[-1] == '0') end--;
    return string_truncate(text, end - (end[-1] == '.'));
}

static String *refuse(const char *message) { return throw_error(&class_ValueError, "%s", message), NULL; }

static String *power(const Decimal *base, const Decimal *number, int64_t scale, bool is_operator) {
    int64_t exponent;
    const char *problem = decimal_exponent(number, &exponent);
    if (problem && is_operator) return throw_error(&class_ValueError, "exponent %s", problem), NULL;
    if (problem) return REJECT_ARGUMENT(1, "exponent %s", problem);
    if (scale == AUTOMATIC && exponent > 0 && (double)base->scale * exponent > INT32_MAX)
        return refuse("scale of the result is too large");
    if (!decimal_power_fits(base, exponent)) return refuse("exponent is too large, the number of digits overflowed");
    if (scale != AUTOMATIC) return decimal_power(base, exponent, scale);
    if (exponent >= 0) return decimal_power(base, exponent, base->scale * exponent);
    return without_spare_zeros(decimal_power(base, exponent, base->scale + SPARE_PLACES));
}

static String *compute(int64_t update, const Decimal *left, const Decimal *right, int64_t scale, bool is_operator) {
    bool is_given = scale != AUTOMATIC;
    int64_t widest = is_given ? scale : larger(left->scale, right->scale);
    switch (update) {
    case UPDATE_ADD: return decimal_add(left, right, widest);
    case UPDATE_SUBTRACT: return decimal_subtract(left, right, widest);
    case UPDATE_MODULO: return decimal_modulo(left, right, widest);
    case UPDATE_MULTIPLY: return decimal_multiply(left, right, is_given ? scale : left->scale + right->scale);
    case UPDATE_POWER: return power(left, right, scale, is_operator);
    }
    return is_given ? decimal_divide(left, right, scale)
                    : without_spare_zeros(decimal_divide(left, right, left->scale + SPARE_PLACES));
}

// A float or a bool becomes an int, and what can be no operand becomes UNDEF.
static Value narrowed(Value value) {
    if (value.tag == TAG_OBJECT) return as_object(value)->class == &class_BcMath_Number ? value : UNDEF_VALUE;
    if (value.tag == TAG_FLOAT && float_fits_int(as_float(value)))
        return int_value(float_to_int_implicitly(as_float(value)));
    if (value.tag == TAG_FALSE || value.tag == TAG_TRUE) return int_value(value.tag == TAG_TRUE);
    return value.tag == TAG_INT || value.tag == TAG_STRING ? value : UNDEF_VALUE;
}

static Value operate(int64_t update, Value left, Value right) {
    if (update < UPDATE_ADD || update > UPDATE_MODULO) return UNDEF_VALUE;
    if ((left = narrowed(left)).tag == TAG_UNDEF || (right = narrowed(right)).tag == TAG_UNDEF) return UNDEF_VALUE;
    if (pending_exception) return NULL_VALUE;
    Operand first, second;
    const char *side = !read_operand(&first, left) ? "Left" : !read_operand(&second, right) ? "Right" : NULL;
    if (side) throw_error(&class_ValueError, "%s string operand cannot be converted to BcMath\\Number", side);
    Object *result = side ? NULL : number_from(compute(update, &first.number, &second.number, AUTOMATIC, true));
    return result ? object_value(result) : NULL_VALUE;
}

static int64_t compare(Value left, Value right) {
    Operand first, second;
    if ((left = narrowed(left)).tag == TAG_UNDEF || (right = narrowed(right)).tag == TAG_UNDEF) return 1;
    if (!read_operand(&first, left) || !read_operand(&second, right)) return 1;
    return decimal_compare(&first.number, &second.number, INT64_MAX);
}

static Value cast(Object *object, Cast kind) {
    Decimal number = own(object);
    return kind == CAST_BOOL ? bool_value(!decimal_is_zero(&number)) : UNDEF_VALUE;
}

static const Overloads overloads = {.cast = cast, .compare = compare, .operate = operate};
const NativeClass bcmath_number_native = {.overloads = &overloads};

// False if it is not well-formed.
bool bcmath_number_start(Object *this, Value value) {
    Operand operand;
    if (this->slots[VALUE_SLOT].tag != TAG_UNDEF)
        throw_error(&class_Error, "Cannot modify readonly property BcMath\\Number::$value");
    else if (read_operand(&operand, value)) assign(this, decimal_text(&operand.number, operand.number.scale));
    else return false;
    return true;
}

void php_BcMath_Number___construct(Object *this, Value value) {
    if (!bcmath_number_start(this, value)) throw_argument_error(&class_ValueError, 1, "is not well-formed");
}

// AUTOMATIC for null.
static bool read_scale(Value *scale, int64_t position) {
    if (scale->tag == TAG_INT) return decimal_check_scale(scale->bits, position);
    scale->bits = AUTOMATIC;
    return true;
}

static Object *call(Object *this, int64_t update, Value other, Value scale) {
    Operand right;
    if (!read_argument(&right, other, 1) || !read_scale(&scale, 2)) return NULL;
    Decimal left = own(this);
    return number_from(compute(update, &left, &right.number, scale.bits, false));
}

#define METHOD(name, update)                                                                                           \
    Object *php_BcMath_Number_##name(Object *this, Value other, Value scale) {                                         \
        return call(this, update, other, scale);                                                                       \
    }

// clang-format off
METHOD(add, UPDATE_ADD)
METHOD(sub, UPDATE_SUBTRACT)
METHOD(mul, UPDATE_MULTIPLY)
METHOD(div, UPDATE_DIVIDE)
METHOD(mod, UPDATE_MODULO)
METHOD(pow, UPDATE_POWER)
// clang-format on

Object *php_BcMath_Number_powmod(Object *this, Value exponent_value, Value modulus_value, Value scale) {
    Operand exponent, modulus;
    if (!read_argument(&exponent, exponent_value, 1) || !read_argument(&modulus, modulus_value, 2)) return NULL;
    if (!read_scale(&scale, 3)) return NULL;
    Decimal base = own(this);
    if (base.fraction_length) return number_from(refuse("Base number cannot have a fractional part"));
    return number_from(decimal_power_modulo(&base, &exponent.number, &modulus.number, larger(scale.bits, 0), 1));
}

Object *php_BcMath_Number_sqrt(Object *this, Value scale) {
    Decimal number = own(this);
    if (!read_scale(&scale, 1)) return NULL;
    if (number.is_negative) return number_from(refuse("Base number must be greater than or equal to 0"));
    if (scale.bits != AUTOMATIC) return number_from(decimal_square_root(&number, scale.bits));
    return number_from(without_spare_zeros(decimal_square_root(&number, number.scale + SPARE_PLACES)));
}

Object *php_BcMath_Number_round(Object *this, int64_t precision, Object *mode) {
    Decimal number = own(this);
    return number_from(decimal_round_by_mode(&number, precision, mode, 1));
}

int64_t php_BcMath_Number_compare(Object *this, Value other, Value scale) {
    Operand right;
    if (!read_argument(&right, other, 1) || !read_scale(&scale, 2)) return 0;
    Decimal left = own(this);
    return decimal_compare(&left, &right.number, scale.bits == AUTOMATIC ? INT64_MAX : scale.bits);
}
