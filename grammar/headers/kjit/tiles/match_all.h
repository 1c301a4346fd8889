// Inside the class of a group within a warp. A block's last tile may lack some of its threads.
template <class __T> unsigned match_all(__T __value, int &__agree) const {
    unsigned __present = ballot(1);
    __agree = match_any(__value) == __present;
    return __agree ? __present : 0;
}
