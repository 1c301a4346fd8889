// Inside the class of a group within a warp.
template <class __T> unsigned match_all(__T __value, int &__agree) const {
    __agree = __popc(match_any(__value)) == size();
    return __agree ? ~0u >> (32 - size()) : 0;
}
